package dev.tidemark.engine.internal.service;

import dev.tidemark.engine.internal.commit.Committed;
import dev.tidemark.engine.internal.table.TableHandle;
import dev.tidemark.engine.internal.table.TimeTravel;
import dev.tidemark.engine.internal.write.TableWriter;
import dev.tidemark.engine.internal.write.TaskRunner;
import dev.tidemark.engine.internal.write.WriteInput;
import dev.tidemark.engine.model.Commit;
import dev.tidemark.engine.model.Operation;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A change to a table with all that follows its commit: the listeners, and then the services that
 * are due.
 *
 * @param listeners each is called even if one before it fails
 */
public record Operations(TableHandle handle, TaskRunner runner, List<Consumer<Commit>> listeners) {
  public Commit write(TableWriter writer, Operation operation, WriteInput input) {
    Upkeep.check(handle, () -> writer.schemaAfter(operation, input.schema()));
    return followUp(
        writer.write(
            operation, input, () -> new Compactor(handle, runner).compactAll(compaction -> {})));
  }

  public Commit dropPartitions(TableWriter writer, List<String> partitions) {
    Upkeep.check(handle, () -> TimeTravel.latest(handle.load()).schema());
    return followUp(writer.dropPartitions(partitions));
  }

  public List<Commit> runScheduledCompactions() {
    return new Compactor(handle, runner).runScheduled(this::announce);
  }

  public List<Commit> compact() {
    return new Compactor(handle, runner).compactAll(this::announce);
  }

  public Optional<Commit> cluster() {
    Optional<Commit> commit = new Clusterer(handle, runner).run();
    commit.ifPresent(this::announce);
    return commit;
  }

  private void announce(Commit commit) {
    callListeners(commit).finish();
  }

  private Commit followUp(Committed write) {
    AfterCommit work = callListeners(write.commit());
    work.attempt(() -> new Upkeep(handle, runner, this::announce).run(write.table()));
    return work.finish();
  }

  private AfterCommit callListeners(Commit commit) {
    AfterCommit work = new AfterCommit(commit);
    listeners.forEach(listener -> work.attempt(() -> listener.accept(commit)));
    return work;
  }
}
