package main

import "github.com/urfave/cli/v2"

func surveyCommand() *cli.Command { return &cli.Command{Name: "survey", Hidden: true} }
