//go:build go1.20

package testing

import "time"

func (b *B) Elapsed() time.Duration {
	if b == perfbot.b && b.timerOn {
		return b.duration + time.Since(perfbot.timer.start)
	}
	return b.stockElapsed()
}
