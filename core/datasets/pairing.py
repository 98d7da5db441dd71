"""Giving each image the mask that its name or its place points to."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from core.datasets import names
from core.datasets.layout import Folders


@dataclass(frozen=True)
class Entry:
    """A file, or a series under its folder's name."""

    folders: Folders
    stem: str
    hint: Literal["", "likely", "sure"]
    """That it is a mask."""
    is_series: bool = False

    @property
    def own_folders(self) -> Folders:
        """Down to where its files lie. A series' mask often lies among them."""
        return (*self.folders, self.stem) if self.is_series else self.folders


def mask_folders(files: Sequence[tuple[Folders, str]]) -> set[Folders]:
    """Of those files' folders, the ones that hold masks, going by a name on the way down to them."""
    says_masks = cache(names.is_mask_folder)
    marked: dict[Folders, set[bool]] = defaultdict(set)
    for folders, name in files:
        for depth, folder in enumerate(folders, start=1):
            if says_masks(folder):
                is_named = not names.only_says_masks(folder) and names.mask_hint(names.stem(name)) == "sure"
                marked[folders[:depth]].add(is_named or any(map(says_masks, folders[depth:])))
    # A folder like `segmentation_task` holds masks that are marked further down, and their images too.
    tops = {top for top, kinds in marked.items() if len(kinds) == 1}
    every = {folders for folders, _ in files}
    found = {each for each in every if any(each[: depth + 1] in tops for depth in range(len(each)))}
    return set() if found == every else found


def pair_masks(entries: Sequence[Entry]) -> tuple[dict[int, int], set[int]]:
    """Each outlined image's mask, and all the masks, paired or not. Both count places in `entries`."""
    images = [at for at, entry in enumerate(entries) if not entry.hint]
    masks = [at for at, entry in enumerate(entries) if entry.hint]
    if not masks:
        return {}, set()
    place = cache(_place)
    subjects = [names.subject(entry.stem) for entry in entries]
    keys: list[Callable[[int], Hashable]] = [
        lambda at: (entries[at].folders, subjects[at]),
        lambda at: (place(entries[at].folders), entries[at].stem.casefold()),
        lambda at: (place(entries[at].folders), subjects[at]),
        lambda at: (place(entries[at].folders), _without_channel(entries[at].stem)),
        lambda at: subjects[at] or at,
    ]
    pairs: dict[int, int] = {}
    for key in keys:
        used = set(pairs.values())
        images_by_key = _grouped([at for at in images if at not in pairs], key)
        for name, rivals in _grouped([at for at in masks if at not in used], key).items():
            if len(rivals) == 1 and len(images_by_key.get(name, ())) == 1:
                image, mask = images_by_key[name][0], rivals[0]
                if _may_pair(place(entries[image].folders), place(entries[mask].folders)):
                    pairs[image] = mask
    _pair_the_lone([place(entry.own_folders) for entry in entries], images, masks, pairs)
    # Where a name like `roi_7.png` outlines nothing and none of its kind does, it is an image's name.
    used = set(pairs.values())
    likely = {at for at in masks if entries[at].hint == "likely"}
    return pairs, set(masks) if likely & used else set(masks) - likely


def _place(folders: Folders) -> Folders:
    """The folders without what tells images from masks: `train/glioma` for `train_masks/glioma`."""
    kept = (names.part_named(name) or names.subject(name) for name in folders)
    return tuple(
        name for name in kept if name and (names.part_named(name) or not names.is_plain_folder(name))
    )


def _without_channel(stem: str) -> str:
    """nnU-Net numbers an image's sequences from _0000."""
    return names.subject(stem.removesuffix("_0000"))


def _may_pair(image: Folders, mask: Folders) -> bool:
    """`masks/1` may outline `glioma/1`, but a mask under one class or patient never outlines another's."""
    return set(mask) <= set(image)


def _grouped(items: Sequence[int], key: Callable[[int], Hashable]) -> dict[Hashable, list[int]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def _pair_the_lone(
    places: Sequence[Folders], images: Sequence[int], masks: Sequence[int], pairs: dict[int, int]
) -> None:
    """A folder that holds one image and one mask, at any depth, pairs them whatever their names."""
    under: dict[Folders, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((images, masks)):
        for at in items:
            for depth in range(len(places[at]) + 1):
                under[places[at][:depth]][side].append(at)
    used = set(pairs.values())
    for its_images, its_masks in under.values():
        if len(its_images) == len(its_masks) == 1 and its_masks[0] not in used:
            pairs.setdefault(its_images[0], its_masks[0])
