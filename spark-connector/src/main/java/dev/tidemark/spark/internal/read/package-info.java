/** Scans, in batches and as streams. */
@NullMarked
package dev.tidemark.spark.internal.read;

import org.jspecify.annotations.NullMarked;
