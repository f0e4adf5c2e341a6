"""`glasscc compare`: a student's compiler beside ours."""
