package exit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/hyptool/hyptool/internal/fault"
)

func TestStatusPrecedence(t *testing.T) {
	order := []Status{130, 1, 2, 3, 0}
	for i, first := range order {
		for _, later := range order[i:] {
			if first.Worse(later) != first || later.Worse(first) != first {
				t.Errorf("%d does not outrank %d", first, later)
			}
		}
	}
}

func TestErrorsHaveAStatusASubjectAndAReason(t *testing.T) {
	_, missing := os.Open("no/such/file")
	for _, c := range []struct {
		err  error
		want string
	}{
		{nil, "0||"},
		{About("a", errors.New("broken")), "1|a|broken"},
		{About("a", Usagef("no")), "2||no (see hyptool help)"},
		{About("b", About("a", fault.Unusablef("odd"))), "2|a|odd"},
		{Unreadable("no", missing), "2|no/such/file|" + errors.Unwrap(missing).Error()},
		{Unreadable("a", context.DeadlineExceeded), "3|a|stopped by --timeout"},
		{fault.ErrMemoryLimit, "3||stopped by --memory"},
		{fault.MemoryLimitf("it takes 9 GB"), "3||it takes 9 GB"},
		{fmt.Errorf("job 3: %w", context.Canceled), "130||interrupted"},
	} {
		if got := fmt.Sprintf("%d|%s|%s", int(StatusOf(c.err)), SubjectOf(c.err), Reason(c.err)); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
