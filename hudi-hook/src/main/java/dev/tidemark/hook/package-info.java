/** Classes for {@code hoodie.meta.sync.client.tool.class}, one for each of Hudi's own tools. */
@NullMarked
package dev.tidemark.hook;

import org.jspecify.annotations.NullMarked;
