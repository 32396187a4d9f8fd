/// `weft recover`.
@NullMarked
package dev.weft.cli.recover;

import org.jspecify.annotations.NullMarked;
