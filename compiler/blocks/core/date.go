package core

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
)

func init() {
	register("Generate/Current Date", currentDate)
	register("Format/EpochToDateTime", func(s *compiler.Step) {
		s.Set(0, compiler.Text, js.F("new Date(Number($0)).toISOString()", loose(s, 0)))
	})
	register("Format/FormatDate", func(s *compiler.Step) { parseDate(s, "date", s.Widget(0, "DD/MM/YYYY")) })
	register("Format/FormatDateTime", func(s *compiler.Step) { parseDate(s, "dateTime", s.Widget(0, "DD/MM/YYYY hh:mm:ss")) })
	register("Format/FormatDateAuto", func(s *compiler.Step) { parseDate(s, "date", "MM-DD-YYYY", "YYYY-MM-DD", "DD/MM/YYYY") })
	register("Format/FormatDateTimeAuto", func(s *compiler.Step) {
		s.Set(0, compiler.Plain, js.F("@pipesDates.anyDateTime($0)", loose(s, 0)))
	})
}

func parseDate(s *compiler.Step, function string, formats ...string) {
	var list []js.Expr
	for _, format := range formats {
		list = append(list, js.Quote(format))
	}
	s.Set(0, compiler.Plain, js.F("@pipesDates."+function+"($0, $1)", s.Text(0), js.Array(list...)))
}

func currentDate(s *compiler.Step) {
	value := js.Array()
	switch kind := property(s, "currentDate", "currentDate"); kind {
	case "currentDate", "currentDateTime", "currentTime":
		value = on(s, "fn.$0()", "@pipesNodes.now($1)", kind, js.Quote(kind))
	case "currentDateNoTz":
		value = on(s, "fn.adjustDateToTimezone(fn.currentDate(), null)", "@pipesNodes.now($0)", js.Quote(kind))
	}
	s.Set(0, compiler.Anything, value)
}
