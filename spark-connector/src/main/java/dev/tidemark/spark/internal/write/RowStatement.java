package dev.tidemark.spark.internal.write;

import dev.tidemark.engine.data.Schema;
import dev.tidemark.engine.error.TidemarkException;
import dev.tidemark.engine.internal.stage.RowRules;
import dev.tidemark.engine.internal.table.TableState;
import dev.tidemark.engine.internal.timeline.Timeline;
import dev.tidemark.engine.internal.write.WritePlan;
import dev.tidemark.engine.model.Operation;
import dev.tidemark.engine.model.TimelineInstant;
import dev.tidemark.spark.internal.cluster.Terms;
import dev.tidemark.spark.internal.job.Settings;
import dev.tidemark.spark.internal.read.Projection;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.DeltaBatchWrite;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriteBuilder;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperation.Command;
import org.apache.spark.sql.connector.write.SupportsDelta;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * An UPDATE, DELETE or MERGE INTO. Spark works out the changed rows, and they are committed by key.
 */
public final class RowStatement implements SupportsDelta {
  private final Command command;
  private final TableState read;
  private final Supplier<ScanBuilder> scan;
  private final Function<Map<String, String>, Settings> settings;

  /**
   * A statement on a table.
   *
   * @param read the table as {@code scan} sees it
   * @param settings the table's, under a write's options
   */
  public RowStatement(
      Command command,
      TableState read,
      Supplier<ScanBuilder> scan,
      Function<Map<String, String>, Settings> settings) {
    if (read.config().keyFields().isEmpty()) {
      throw TidemarkException.badInput(
          "Cannot run %s on %s, which has no key to match rows by. Create the table with a primaryKey."
              .formatted(command, read.location()));
    }
    this.command = command;
    this.read = read;
    this.scan = scan;
    this.settings = settings;
  }

  @Override
  public Command command() {
    return command;
  }

  @Override
  public NamedReference[] rowId() {
    return new NamedReference[] {Expressions.column(Projection.ROW_ID)};
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return scan.get();
  }

  @Override
  public DeltaWriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new DeltaWriteBuilder() {
      @Override
      public DeltaWrite build() {
        return new DeltaWrite() {
          @Override
          public DeltaBatchWrite toBatch() {
            return new Changes(
                Target.open(read.location(), settings.apply(info.options().asCaseSensitiveMap())));
          }
        };
      }
    };
  }

  private final class Changes extends ParkedWrite implements DeltaBatchWrite, Terms {
    private final RowChanges changes;

    Changes(Target target) {
      super(target);
      changes = new RowChanges(command, RowRules.of(target.handle().load(), read.schema()));
    }

    @Override
    public DeltaWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
      return new ChangeParkers(target.site(), openParking(), changes);
    }

    @Override
    public boolean useCommitCoordinator() {
      return false;
    }

    @Override
    public void commit(WriterCommitMessage[] receipts) {
      Schema columns = changes.schema();
      Operation operation = command == Command.DELETE ? Operation.DELETE : Operation.UPSERT;
      collect(
          receipts,
          columns,
          parked ->
              parked.ifPresent(
                  rows -> target.write(operation, rows, columns, this, Optional.empty())));
    }

    @Override
    public void abort(WriterCommitMessage[] receipts) {
      closeParking();
    }

    /** The new rows were computed from what the statement read, and would undo any change since. */
    @Override
    public void check(TableState table, WritePlan plan) {
      Timeline before = read.timeline();
      Set<TimelineInstant> known = Set.copyOf(before.instants());
      boolean lostTrack =
          before.completedWrites().stream()
              .skip(Math.max(0, before.completedWrites().size() - 1))
              .anyMatch(last -> table.timeline().write(last.time()).isEmpty());
      boolean overlaps =
          table.timeline().completedWrites().stream()
              .filter(
                  write -> !known.contains(write) && !table.store().readCommit(write).isService())
              .anyMatch(
                  write ->
                      !Collections.disjoint(
                          table.store().readPartitions(write), plan.partitions()));
      if (lostTrack || overlaps) {
        throw TidemarkException.failed(
            "Another writer changed the same partitions of %s while this %s ran. Nothing was committed; run it again."
                .formatted(table.location(), command));
      }
    }
  }
}
