"""Cases from folders and tables, their copies, and the synthetic cohort."""
