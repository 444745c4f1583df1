/** Spark's kinds of write as the engine's operations. */
@NullMarked
package dev.tidemark.spark.internal.write;

import org.jspecify.annotations.NullMarked;
