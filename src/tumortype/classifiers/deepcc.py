"""DeepCC: each sample's enrichment in gene sets, read by a deep network of SELU units.

The sets are Gene Ontology's, where DeepCC takes MSigDB's. A set's score is the mean rank of its
genes' z-scores, which measures the area under GSEA's running sum and not its peak.
"""

from dataclasses import replace
from typing import cast

import numpy as np

from tumortype.classifiers.base import Classifier, Learned
from tumortype.classifiers.mlp import MlpClassifier
from tumortype.errors import InputError, counted, examples
from tumortype.genes.sets import gene_ontology
from tumortype.model.passes.dense import Dense
from tumortype.model.passes.set_scores import SetScores, set_scores
from tumortype.stats.ranks import places_by
from tumortype.steps import Count, Fraction, NonNegative, Positive, TrainingSet

FEWEST_GENES, MOST_GENES = 3, 200


class DeepCcClassifier(Classifier):
    """Of the sets that have 3 to 200 of the genes, it reads the largest `sets`."""

    def __init__(
        self,
        sets: Count = 4000,
        layers: tuple[Count, ...] = (1024, 256, 64, 64, 10),
        dropout: Fraction = 0.2,
        l2: NonNegative = 1e-3,
        learning_rate: Positive = 3e-4,
        epochs: Count = 200,
        patience: Count = 30,
        validation: Fraction = 0.1,
        random_state: int = 0,
    ) -> None:
        self.sets = sets
        self.layers = layers
        self.dropout = dropout
        self.l2 = l2
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.patience = patience
        self.validation = validation
        self.random_state = random_state

    def learn(self, training: TrainingSet) -> Learned:
        sets = gene_ontology().among(training.genes)
        sets = sets.take((sets.sizes >= FEWEST_GENES) & (sets.sizes <= MOST_GENES))
        if not sets.ids:
            raise InputError(
                f"deepcc: no Gene Ontology set has {FEWEST_GENES} of the "
                f"{counted(len(training.genes), 'gene')} ({examples(training.genes)}). Give it "
                "more genes, or use a recipe that reads genes one by one."
            )
        sets = sets.take(places_by(sets.sizes) < self.sets)
        scores = set_scores(training.values, sets.members, sets.sizes)
        mean, spread = scores.mean(axis=0), scores.std(axis=0) + 1e-6

        options = self.get_params()
        del options["sets"]
        learned = MlpClassifier(activation="selu", l1=0, **options).learn(
            replace(training, values=(scores - mean) / spread, genes=sets.ids, spreads=None)
        )
        network, members = cast(Dense, learned.forward), sets.members.astype(np.int32)
        return Learned(SetScores(members, sets.sizes, mean, spread, network), learned.tables)
