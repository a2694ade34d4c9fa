package analysis

import (
	"bytes"
	"slices"
)

// standby measures the other float fields for as long as it is open whether the positions are worth
// measuring. They are if they move and the runs differ in them. On a fixed grid they would hide the field that diverges.
type standby struct {
	meter  meter // has no fields once the question is settled
	growth *growth

	visible          visibility
	own, ofPositions []TickStats // held back from EachTick
	differs          bool        // in its own fields

	firstPositions                 []byte
	positionsMove, positionsDiffer bool
}

func (s *standby) isActive() bool { return len(s.meter.fields) > 0 }

// measureStandby takes a tick of some pair, and returns its largest distance. followed says that it is the pair whose growth is shown.
func (c *comparer) measureStandby(tick int64, p *pair, rows *joined, followed bool) float64 {
	s := &c.standby
	if !s.isActive() {
		return 0
	}
	stats := s.meter.measure(tick, rows)
	s.visible.see(&stats, p, followed, c.pairs)
	if followed {
		s.meter.rankULPs(&stats)
		s.growth.add(&stats, rows, &s.meter, p.knownBefore)
		s.own, s.differs = append(s.own, stats), s.differs || stats.Values > 0
	}
	return stats.Largest()
}

// reportPositions hands on a tick's statistics of the measured fields, or holds them while the standby may take over.
func (c *comparer) reportPositions(stats TickStats, rows *joined) error {
	s := &c.standby
	if !s.isActive() {
		return c.report(&stats)
	}
	var positions []byte
	for _, column := range rows.a.Columns {
		if slices.Contains(c.MeasuredFields, column.Name) {
			positions = append(positions, column.Bytes()...)
		}
	}
	if s.ofPositions == nil {
		s.firstPositions = positions
	}
	s.ofPositions = append(s.ofPositions, stats)
	s.positionsMove = s.positionsMove || !bytes.Equal(positions, s.firstPositions)
	if s.positionsMove && s.positionsDiffer {
		return c.release(s.ofPositions)
	}
	return nil
}

// settleStandby decides at the end of the runs. Positions that are visibly apart are measured even if they stand still.
func (c *comparer) settleStandby() error {
	s := c.standby
	hadNoTimeToMove := s.positionsDiffer && len(s.ofPositions) == 1
	if !s.differs || hadNoTimeToMove || s.positionsDiffer && (s.positionsMove || c.visible.anyPair.tick.OK) {
		return c.release(s.ofPositions)
	}
	c.MeasuredFields, c.meter, c.growth, c.visible = s.meter.fields, s.meter, s.growth, s.visible
	return c.release(s.own)
}

// release ends the standby, and reports the ticks that were held back.
func (c *comparer) release(held []TickStats) error {
	c.standby = standby{}
	for i := range held {
		if err := c.report(&held[i]); err != nil {
			return err
		}
	}
	return nil
}
