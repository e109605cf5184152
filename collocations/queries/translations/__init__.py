"""What linked corpora show: equivalents, parallel lines and bilingual sketches."""
