/** A job's options, and what they say of a table and its catalogs. */
@NullMarked
package dev.tidemark.spark.internal.job;

import org.jspecify.annotations.NullMarked;
