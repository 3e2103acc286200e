#pragma once

/* The milliseconds in a duration as Go writes it, such as 1m30.5s or 65.9µs; NAN if it is none. */
double dba_go_duration_to_ms (const char *text);
