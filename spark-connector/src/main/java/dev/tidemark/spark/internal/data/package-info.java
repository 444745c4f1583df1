/** Spark's types, rows and filters in the engine's terms. */
@NullMarked
package dev.tidemark.spark.internal.data;

import org.jspecify.annotations.NullMarked;
