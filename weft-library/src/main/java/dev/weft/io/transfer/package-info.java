/// The one data path: ranks agree on a call, and an executor moves its bytes window by window.
@NullMarked
package dev.weft.io.transfer;

import org.jspecify.annotations.NullMarked;
