package dev.tidemark.engine;

import dev.tidemark.engine.data.RowSource;
import dev.tidemark.engine.internal.scan.DeletedRows;
import dev.tidemark.engine.internal.scan.TableView;
import dev.tidemark.engine.internal.table.ChangeRange;
import dev.tidemark.engine.internal.table.TableState;
import java.util.List;

/**
 * The rows that a range of commits inserted or updated, each as it stood at the end of the range.
 * Deleted rows are apart from these, in {@link #deletedRows}.
 */
public final class Changes {
  private final TableState latest;
  private final ChangeRange range;
  private final TableView view;

  Changes(TableState latest, ChangeRange range, TableView view) {
    this.latest = latest;
    this.range = range;
    this.view = view;
  }

  /** Only the changes that have reached base files. */
  public Changes readOptimized() {
    return new Changes(latest, range, view.withoutLogs());
  }

  public Scan scan() {
    return new Scan(view, view.table().schema(), List.of());
  }

  /**
   * The rows that the range deleted, dropped or overwrote, as they stood at its start. A key that
   * is back in its partition at the end is a change instead. It is the same in either view, and
   * fails if the start has been archived, or has been cleaned while a commit in the range deleted
   * rows.
   */
  public RowSource deletedRows() {
    return new ScanInput(view.table().schema(), DeletedRows.of(latest, range));
  }

  /** Where the next read must start, so that it neither skips nor repeats a commit. */
  public String nextSince() {
    return range.nextSince();
  }
}
