"""A program written for cv2.ml.SVM, with no word of cvsvm, that keeps clear of cv2's faults."""

import cv2
import numpy as np

points = np.random.default_rng(1).random((100, 4)).astype(np.float32)
height = np.sin(3 * points[:, 0]) + points[:, 1]
bands = np.digitize(height, [0.9, 1.4]).astype(np.int32)

for svm_type, kernel, responses, path in [
    (cv2.ml.SVM_C_SVC, cv2.ml.SVM_INTER, bands, "a.xml"),
    (cv2.ml.SVM_NU_SVC, cv2.ml.SVM_POLY, bands, "b.yml"),
    (cv2.ml.SVM_ONE_CLASS, cv2.ml.SVM_RBF, np.ones(100, np.int32), "c.json"),
    (cv2.ml.SVM_EPS_SVR, cv2.ml.SVM_LINEAR, height, "d.xml.gz"),
    (cv2.ml.SVM_NU_SVR, cv2.ml.SVM_CHI2, height, "e.dat"),
]:
    data = cv2.ml.TrainData.create(points, cv2.ml.ROW_SAMPLE, responses)
    data.setTrainTestSplit(80)
    svm = cv2.ml.SVM.create()
    svm.setType(svm_type)
    svm.setKernel(kernel)
    svm.setTermCriteria((cv2.TERM_CRITERIA_EPS + cv2.TERM_CRITERIA_MAX_ITER, 10**6, 1e-8))
    try:
        svm.train(data)
    except cv2.error as error:
        print("a parameter is missing:", error.code)
    svm.setDegree(2)
    svm.setNu(0.25)
    svm.setP(0.05)
    print(svm.train(data), svm.getType(), svm.getC(), svm.getNu(), svm.getDegree())
    svm.save(path)

    loaded = cv2.ml.SVM.load(path)
    status, predicted = loaded.predict(data.getTestSamples())
    print(status, predicted.dtype, predicted.shape, predicted.ravel().round(3))
    print(loaded.getSupportVectors().sum().round(2), round(loaded.calcError(data, True)[0], 4))

try:
    cv2.ml.SVM_load("absent.xml")
except cv2.error as error:
    print("no such model:", error.code)
