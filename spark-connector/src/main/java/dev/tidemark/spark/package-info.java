/** The classes that Spark's configuration names. */
@NullMarked
package dev.tidemark.spark;

import org.jspecify.annotations.NullMarked;
