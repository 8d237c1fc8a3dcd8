"""From the files and text that authors have to a test."""

from config.readers.loading import bundled_names, load_exam, read_exam
from config.readers.reading import Reading
from config.readers.toml_writing import write_toml
from config.readers.validation import exam_faults

__all__ = ["Reading", "bundled_names", "exam_faults", "load_exam", "read_exam", "write_toml"]
