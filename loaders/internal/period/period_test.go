package period

import "testing"

// FuzzPeriods wants the start of a time's period to lie in that period.
func FuzzPeriods(f *testing.F) {
	f.Add("0.1", "0.3")
	f.Add("7d", "1969-12-31")
	f.Add("90m", "2024-03-01T01:30:00+02:00")
	f.Add("1e9", "-1700000000999999999")
	f.Fuzz(func(t *testing.T, size, time string) {
		c, err := New(size)
		if err != nil {
			return
		}
		period, err := c.Of(time)
		if err != nil {
			return
		}
		// A date is written to the nanosecond, so a finer size has starts that no label shows exactly.
		start := c.Start(period)
		if again, err := c.Of(start); err == nil && again != period && (!c.hasDates || c.size.IsInt()) {
			t.Errorf("period %d starts at %s, which is in period %d", period, start, again)
		}
	})
}
