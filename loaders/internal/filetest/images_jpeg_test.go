package filetest

import (
	"strings"
	"testing"
)

func TestSoundJPEGsThatCannotBeReadAreNamedWithTheCause(t *testing.T) {
	const restarts = "a progressive JPEG with restart markers"
	for name, cause := range map[string]string{
		"progressive-420-rows": restarts, "progressive-422-blocks": restarts, "ycck-progressive": restarts,
		"cmyk-420": "a CMYK JPEG with a rare subsampling", "cmyk-unmarked": "a CMYK JPEG without Adobe's marker",
		"sampling-3x2": "a JPEG with a rare subsampling", "motion-jpeg": "a frame of Motion JPEG",
		"arithmetic": "a JPEG with arithmetic coding", "12-bit": "a JPEG with 12-bit samples", "lossless": "a JPEG with lossless coding",
	} {
		if fault := readImageFolder(t, "../../../testdata/jpeg/"+name+".jpg").fault; !strings.Contains(fault, name+".jpg: it is "+cause) {
			t.Errorf("%s: %s", name, fault)
		}
	}
}
