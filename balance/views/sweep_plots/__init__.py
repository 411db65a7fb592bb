"""A sweep as lines or contours. Only one that is drawn imports these, and so matplotlib."""
