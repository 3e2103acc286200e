import s "strings"
f = (r, t=<-) => ({r with a: s.toUpper(v: r["b"]), "c": "${r.d}"}) // why
from(bucket: "b") |> range(start: -1h) |> filter(fn: (r) => r._measurement == "m" and (r._field == "a" or r._field =~ /b/))
  |> pivot(rowKey: ["_time"], columnKey: ["_field"], valueColumn: "_value") |> map(fn: f)
  |> rename(columns: {a: "e"}) |> duplicate(column: "e", as: "g") |> group(columns: ["h"]) |> yield(name: "n")
