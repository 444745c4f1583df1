package dev.tidemark.engine.internal.commit;

import dev.tidemark.engine.internal.table.TableState;
import dev.tidemark.engine.model.Commit;

/** A commit, and the table as it left it. */
public record Committed(Commit commit, TableState table) {}
