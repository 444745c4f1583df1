/** The sync's options inside a Spark or Hudi job. */
@NullMarked
package dev.tidemark.sync.internal.job;

import org.jspecify.annotations.NullMarked;
