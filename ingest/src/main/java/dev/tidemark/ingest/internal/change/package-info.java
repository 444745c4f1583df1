/** Sources of changes, whose rows may delete: the output of AWS DMS, and another Hudi table. */
@NullMarked
package dev.tidemark.ingest.internal.change;

import org.jspecify.annotations.NullMarked;
