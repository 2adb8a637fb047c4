package embedding

import (
	"compress/flate"
	"context"
	"fmt"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/learning/rsgd"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/resume/checkpoint"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
)

// rankWithCheckpoint goes on from the file, if it is there, and saves whole epochs in it. Their state is
// the points, as the file of an embedding has them.
func (e *Embedding) rankWithCheckpoint(
	ctx context.Context, path string, shape pointset.Shape, related adjacency.Graph, settings rsgd.RankSettings,
) error {
	planned := settings.BurnIn + settings.Epochs
	file, err := checkpoint.OpenDescent(path, describeRun(shape, related, settings), func(done int, state []byte) error {
		stored := new(Embedding)
		in := &decoder{rest: state}
		if err := stored.decodePoints(in, shape); err != nil {
			return err
		}
		if done > planned || len(in.rest) > 0 {
			return errDamaged
		}
		settings.Resumed = stored.points
		settings.Done = done
		return nil
	})
	if err != nil {
		return err
	}
	if settings.Done > 0 {
		e.noticef("went on from the checkpoint, which had %s of %s epochs",
			display.Count(settings.Done), display.Count(planned))
	}
	saved := settings.Done
	settings.AfterEpoch = func(done int) error {
		if done < planned && !file.IsDue() {
			return nil
		}
		err := file.Save(done, func(packer *flate.Writer) {
			out := &encoder{packer: packer}
			e.encodePoints(out)
			// The packer writes to memory, which does not fail.
			_ = out.endSection()
		})
		if err == nil {
			saved = done
		}
		return err
	}
	e.points = pointset.New(shape.Space, shape.Points, shape.Dim)
	err = rsgd.Rank(ctx, e.points, related, settings)
	if err != nil && ctx.Err() != nil {
		e.noticef("%s of %s epochs are kept in %s: run it again to go on",
			display.Count(saved), display.Count(planned), display.Text(path))
	}
	return err
}

// describeRun has all that decides the steps. Stored files hold it, so its spelling must stay.
func describeRun(shape pointset.Shape, related adjacency.Graph, settings rsgd.RankSettings) checkpoint.Run {
	schedule := schedulePlain
	if settings.IsAnnealed {
		schedule = scheduleAnnealed
	}
	return checkpoint.Run{
		Input:  checkpoint.OfGraph(graphmetric.Network{Graph: related}),
		Method: rsgd.RankVersion,
		Settings: []checkpoint.Setting{
			{Option: "Space", Value: string(shape.Space)},
			{Option: "Dim", Value: fmt.Sprint(shape.Dim)},
			{Option: "Schedule", Value: schedule},
			{Option: "Epochs", Value: fmt.Sprint(settings.Epochs)},
			{Option: "BurnIn", Value: fmt.Sprint(settings.BurnIn)},
			{Option: "Negatives", Value: fmt.Sprint(settings.Negatives)},
			{Option: "Rate", Value: fmt.Sprint(settings.Rate)},
			{Option: "Seed", Value: fmt.Sprint(settings.Seed)},
		},
	}
}
