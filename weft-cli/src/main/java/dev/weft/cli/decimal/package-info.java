/// Converts between doubles and decimal digits, exactly and without allocating. Depends on nothing
/// but the JDK.
@NullMarked
package dev.weft.cli.decimal;

import org.jspecify.annotations.NullMarked;
