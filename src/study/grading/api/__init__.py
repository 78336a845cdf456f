"""The classes behind `study.grading.checks`, which chapter authors import."""
