package dev.tidemark.it.benchmark;

/** Who is timed. The limit is DuckDB for the engine, and bare Thrift calls for the sync. */
enum Contestant {
  TIDEMARK,
  LIMIT,
  HUDI
}
