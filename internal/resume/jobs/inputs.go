package jobs

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

const inputsFolder = "inputs"

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// keepInputs writes those that are missing or damaged. They follow the plan, so that a kill
// cannot leave a folder of files and no plan.
func (f *Folder) keepInputs(inputs map[string][]byte) error {
	for name, data := range inputs {
		if _, err := f.input(name); err == nil {
			continue
		}
		if err := os.MkdirAll(filepath.Join(f.path, inputsFolder), 0o777); err != nil {
			return err
		}
		if err := f.writeBytes(filepath.Join(inputsFolder, name), data); err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) input(name string) ([]byte, error) {
	if f.plan.Inputs[name] == "" {
		return nil, fmt.Errorf("the plan has no input called %q", name)
	}
	path := filepath.Join(f.path, inputsFolder, name)
	data, err := os.ReadFile(path)
	if err == nil && digest(data) != f.plan.Inputs[name] {
		return nil, fmt.Errorf("%s is not what the plan was made for", path)
	}
	return data, err
}
