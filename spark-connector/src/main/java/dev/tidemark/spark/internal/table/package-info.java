/** Tables as Spark's planner sees them. */
@NullMarked
package dev.tidemark.spark.internal.table;

import org.jspecify.annotations.NullMarked;
