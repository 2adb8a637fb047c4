package main

import "github.com/urfave/cli/v2"

// commonFlags go to every command that does not describe the flag in its own words.
func commonFlags() []cli.Flag {
	return []cli.Flag{
		timeoutFlag("stop after this `TIME`, such as 30s or 2h", "none"),
		memoryFlag(),
		threadsFlag(),
		switchFlag("json", "print each result, or the error, as a JSON object on one line"),
		switchFlag("csv", "print the results as CSV"),
	}
}

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

// outputFlag has both of the spellings that users know.
func outputFlag(usage, byDefault string) cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"out", "o"}, Usage: usage, DefaultText: byDefault}
}

func timeoutFlag(usage, byDefault string) cli.Flag {
	return &cli.StringFlag{Name: "timeout", Usage: usage, DefaultText: byDefault}
}

func memoryFlag() cli.Flag {
	return &cli.StringFlag{Name: "memory", Usage: "keep within this `SIZE`, such as 4GiB", DefaultText: "half of what is available"}
}

func threadsFlag() cli.Flag {
	return &cli.IntFlag{Name: "threads", Usage: "use `N` threads; the result is the same", DefaultText: "all cores"}
}

func seedFlag() cli.Flag {
	return &cli.Int64Flag{Name: "seed", Value: 1, Usage: "draw whatever is random from the seed `N`"}
}

func deviceFlag() cli.Flag {
	return &cli.StringFlag{
		Name:  "device",
		Value: "auto",
		Usage: "run on `auto|cpu|cuda|cuda:N`; auto takes a GPU for large work, if it agrees with the CPU",
	}
}
