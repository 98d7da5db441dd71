from core.datasets.copies import signature


def verdict_on(model, sample):
    return model.classify_values(model.features_of(sample), signature(sample.image))
