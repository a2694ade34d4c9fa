package check

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/locale"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/words"
)

// The zone is a day ahead of most, by no whole number of hours, and has summer time.
const (
	zone     = "Pacific/Chatham"
	zoneFile = "/usr/share/zoneinfo/" + zone
)

// elsewhere returns the leg with another time zone and locale.
func (m *matrix) elsewhere(ctx context.Context, reference *leg) *leg {
	isGo, locales := m.pkg != "", filepath.Join(m.Scratch(), "locales")
	language, _, _ := strings.Cut(locale.Name, ".")
	settings := []string{"TZ=" + zone, "LC_ALL=" + locale.Name, "LANG=" + locale.Name, "LANGUAGE=" + language}
	l := like(reference, environmentLeg, "zone-and-locale", "the time zone and the locale", "the same, with "+words.Command(settings...))
	l.program = l.program.With(settings...)
	_, err := os.Stat(zoneFile)
	switch {
	case err != nil && (!isGo || runtime.GOOS == "windows"): // elsewhere Go brings its own zones
		l.Required = false
		l.skip("this machine has no "+zoneFile, "install tzdata")
	case isGo || runtime.GOOS != "linux": // Go reads only the locale's name, and other systems come with all
	case locale.Build(ctx, locales) != nil:
		l.Required = false
		l.skip("localedef is missing, or could not build a locale", "install glibc's localedef")
	default:
		l.program = l.program.With("LOCPATH=" + locales)
	}
	byName, _ := m.toolchain.(interface{ ReadsLocaleByName() bool })
	l.witness = func(run launch.Ending) inquiry.Evidence {
		readsZone := slices.ContainsFunc(run.Uses, func(u launch.Use) bool { return strings.HasSuffix(u.Seen, zone) })
		switch {
		case readsZone || run.HasRead(locales):
			return inquiry.Evidence{Text: "it loaded the zone or the locale"}
		case byName != nil && byName.ReadsLocaleByName():
			return inquiry.Evidence{Text: "its runtime has its own data on zones and locales"}
		case run.Unseen != "":
			return inquiry.Evidence{Text: "whether it loaded the zone or the locale is unknown"}
		}
		return inquiry.Evidence{Reach: inquiry.Idle, Text: "it loaded neither the zone nor the locale"}
	}
	return l
}

// explainEnvironment tells the zone from the locale, by a run that changes only the zone.
func (m *matrix) explainEnvironment(ctx context.Context, l *leg) error {
	reference := m.reference()
	f := inquiry.Finding{Kind: inquiry.Environment, Legs: []string{l.Name}, Tick: l.diff.First}
	zoned, _, err := m.Attempt(ctx, reference.program.With("TZ="+zone))
	if err != nil {
		return err
	}
	zoneMatters, localeMatters := true, false
	if zoned != nil {
		byZone, _ := m.Compare(ctx, reference.out, zoned) // its only error is the context's
		byLocale, _ := m.Compare(ctx, zoned, l.out)
		zoneMatters, localeMatters = byZone.Changed(), byLocale.Changed()
	}
	var what, advice []string
	if zoneMatters {
		what, advice = append(what, "time zone"), append(advice, "Keep times in UTC, or name the zone in the program.")
	}
	if localeMatters {
		what, advice = append(what, "locale"), append(advice, "Format, parse and sort by a locale that the program names.")
	}
	f.Evidence = fmt.Sprintf("Another %s changes the output %s. The leg ran %s.", words.List(what), l.diff.When(), l.How)
	f.Advice = strings.Join(advice, " ")
	m.Findings = append(m.Findings, f)
	return ctx.Err()
}
