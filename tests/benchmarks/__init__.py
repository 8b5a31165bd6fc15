"""Speed and memory beside cv2, scikit-learn and scikit-learn-intelex. Start with run.py."""
