/** The statements that create, alter and drop catalog entries. */
@NullMarked
package dev.tidemark.spark.internal.catalog;

import org.jspecify.annotations.NullMarked;
