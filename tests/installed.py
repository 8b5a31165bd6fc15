"""The main job on an installed cvsvm, with NumPy alone: train, predict, save and load.

If an OpenCV is installed too, it reads the file, and a script written for cv2.ml runs.
"""

import importlib.metadata
import importlib.util
import platform
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import numpy as np

import cvsvm

package = Path(cvsvm.__file__).parent
assert package.parent.samefile(sysconfig.get_path("platlib")), f"{package} is not installed"
assert (package / "py.typed").exists()
assert (package / "_core.pyi").exists()
assert "LICENSE" in [file.name for file in importlib.metadata.files("cvsvm")]
command = [Path(sysconfig.get_path("scripts"), "cvsvm"), "--version"]
assert subprocess.check_output(command, text=True).split() == ["cvsvm", cvsvm.__version__]
assert importlib.metadata.version("cvsvm") == cvsvm.__version__

samples = np.random.default_rng(0).normal(size=(3000, 2)).astype(np.float32)
rings = np.digitize(np.hypot(*samples.T), [0.8, 1.5]).astype(np.int32)
svm = cvsvm.SVM.create()
svm.setC(10)
assert svm.train(samples[:2000], cvsvm.ROW_SAMPLE, rings[:2000])
predicted = svm.predict(samples[2000:])[1]
assert np.mean(predicted.ravel() == rings[2000:]) > 0.97

cv2 = importlib.import_module("cv2") if importlib.util.find_spec("cv2") else None
loaders = [cvsvm.SVM.load]
if cv2:
    cvsvm.install()  # It leaves the cv2.ml of OpenCV 4 alone.
    loaders.append(cv2.ml.SVM_load)
with tempfile.TemporaryDirectory() as folder:
    for name in ("model.xml", "model.yml.gz", "model.json"):
        svm.save(path := str(Path(folder, name)))
        for load in loaders:
            np.testing.assert_array_equal(load(path).predict(samples[2000:])[1], predicted)

opencv = cv2.__version__ if cv2 else "absent"
versions = f"Python {platform.python_version()}, NumPy {np.__version__}, OpenCV {opencv}"
print(f"passed on {sys.platform} with {cvsvm.getInstructionSet()}: {versions}")
