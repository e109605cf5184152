"""The pages that learners see."""
