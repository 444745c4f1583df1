/** The engine's tasks as Spark jobs. */
@NullMarked
package dev.tidemark.spark.internal.cluster;

import org.jspecify.annotations.NullMarked;
