"""Small trees in the public datasets' real file formats, with their quirks."""

import cv2
import h5py
import numpy as np
from cdflib.cdfwrite import CDF
from scipy.io import savemat
from support import boxes_round, filmed, save_clip

from unposed.poses import arrange
from unposed.sources.image_sets import ARMS

CAMERAS = (54138969, 55011271)
# Written out from the dataset's description, and not taken from the reader.
H36M_ORDER = {0: "pelvis", 1: "right_hip", 2: "right_knee", 3: "right_ankle", 6: "left_hip", 7: "left_knee"}
H36M_ORDER |= {8: "left_ankle", 13: "chest", 14: "neck", 17: "left_shoulder", 18: "left_elbow", 19: "left_wrist"}
H36M_ORDER |= {25: "right_shoulder", 26: "right_elbow", 27: "right_wrist"}
H36M_SCENE = {"frames": 12, "size": (500, 502), "height": 0.62, "fps": 12.0}


def write_take(root, subject, title, camera=CAMERAS[0], fetched=False, video=12, poses=12, masks=12):
    """One take, whose three sources have these numbers of frames. Returns the true poses."""
    frames, truth = filmed(**H36M_SCENE)
    folder, stem = root / ("extracted" if fetched else "") / f"S{subject}", f"{title}.{camera}"
    save_clip(folder / "Videos" / f"{stem}.mp4", frames[:video], fps=50)

    points = np.zeros((poses, 32, 2))
    for index, name in H36M_ORDER.items():
        points[:, index] = truth.joint(name)[:poses]
    pose_file = folder / ("Poses_D2_Positions" if fetched else "MyPoseFeatures/D2_Positions") / f"{stem}.cdf"
    pose_file.parent.mkdir(parents=True, exist_ok=True)
    with CDF(pose_file, cdf_spec={"Majority": "Row_major"}) as file:
        spec = {"Variable": "Pose", "Data_Type": CDF.CDF_DOUBLE, "Num_Elements": 1, "Rec_Vary": True}
        file.write_var({**spec, "Dim_Sizes": [poses, 64]}, var_data=points.reshape(1, poses, 64))

    if masks:
        box_file = folder / "MySegmentsMat/ground_truth_bb" / f"{stem}.mat"
        box_file.parent.mkdir(parents=True, exist_ok=True)
        with h5py.File(box_file, "w", userblock_size=512) as file:
            references = file.create_dataset("Masks", (masks, 1), dtype=h5py.ref_dtype)
            for frame, (left, top, right, bottom) in enumerate(boxes_round(truth.xy[:masks]).astype(int)):
                mask = np.zeros(H36M_SCENE["size"], np.uint8)
                mask[left : right + 1, top : bottom + 1] = 1
                references[frame, 0] = file.create_dataset(f"#refs#/{frame}", data=mask, compression="gzip").ref
    return truth


def write_human36m(root, fetched=False):
    for subject, title in ((1, "Directions"), (1, "Directions 1"), (1, "TakingPhoto"), (1, "_ALL"), (5, "Eating")):
        write_take(root, subject, title, fetched=fetched)
    write_take(root, 1, "Walking", fetched=fetched, poses=10)
    write_take(root, 5, "Walking", fetched=fetched, video=9)
    write_take(root, 5, "Walking", CAMERAS[1], fetched=fetched, masks=8)
    for subject, title in ((9, "Greeting"), (11, "Directions"), (11, "Posing")):
        write_take(root, subject, title, fetched=fetched)
    next(root.rglob(f"S11/Videos/Directions.{CAMERAS[0]}.mp4")).write_bytes(b"\0" * 4096)
    return root


def _arms(seed, count):
    frames, truth = filmed(seed=seed, frames=count, size=(200, 150))
    return frames, arrange(truth.xy, truth.skeleton.joints, ARMS) + 1  # Matlab counts from 1


def _save_image(path, rgb):
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), rgb[..., ::-1])


def _save_records(path, name, records):
    fields = [(field, object) for field in records[0]]
    savemat(path, {name: np.array([[tuple(record.values()) for record in records]], dtype=fields)})


def write_flic(root, count=6):
    records = []
    for seed, film in enumerate(("million-dollar-baby-disc", "goldeneye", "ten-commandments")):
        for step, (rgb, arms) in enumerate(zip(*_arms(seed, count), strict=True)):
            frame = 10 * step + 1
            coords = np.full((2, 29), np.nan)
            coords[:, :6] = arms[[0, 2, 4, 1, 3, 5]].T
            records.append(
                {
                    "moviename": film,
                    "currframe": np.uint16(frame),
                    "filepath": f"{film}-{frame:08d}.jpg",
                    "coords": coords,
                }
            )
            _save_image(root / "images" / records[-1]["filepath"], rgb)
    _save_records(root / "examples.mat", "examples", records)
    return root


def write_piw(root):
    records = []
    for number, (rgb, arms) in zip((2, 4, 6, 20, 22, 24), zip(*_arms(1, 6), strict=True), strict=True):
        points, visible = np.ones((8, 2), np.uint16), np.ones((8, 1), np.uint8)
        points[1:7] = arms[[0, 2, 4, 1, 3, 5]].round()
        visible[3] = number >= 20
        name = f"./dataset/selected_seqs/seq4/film-1-2-{number:05d}.png"
        records.append({"im": name, "point": points, "visible": visible})
        _save_image(root / name, rgb)
    _save_records(root / "poses_in_the_wild_data.mat", "piw_data", records)
    return root


def write_mpii(root, count=5):
    def write(folder, names, seed):
        (folder / "gt_poses").mkdir(parents=True, exist_ok=True)
        for name, rgb, arms in zip(names, *_arms(seed, len(names)), strict=True):
            pose = np.ones((12, 2), np.uint16)
            pose[2:8] = arms[[1, 0, 3, 2, 5, 4]].round()
            savemat(folder / "gt_poses" / f"pose_{name}.mat", {"pose": pose})
            _save_image(folder / "images" / f"img_{name}.jpg", rgb)

    continuous = root / "continuous" / "data"
    # Names sort in another order than the images; a cut shows only in the colours; 487 on are mislabelled.
    write(continuous, [f"{900 + step:06d}_{step:06d}" for step in range(8)], seed=1)
    write(continuous, [f"{908 + step:06d}_{8 + step:06d}" for step in range(8)], seed=2)
    write(continuous, [f"{100 + step:06d}_{479 + step:06d}" for step in range(10)], seed=2)
    write(root / "challenge" / "data" / "train_data", [f"{index:06d}" for index in (5, *range(56, 56 + count))], seed=1)
    return root


def write_inria(root):
    rng = np.random.default_rng(0)
    for name, shape in (
        ("Train/neg/a.png", (90, 120, 3)),
        ("Test/neg/b.jpg", (130, 80, 1)),
        ("train_64x128_H96/neg/a.png", (90, 120, 3)),
    ):
        _save_image(root / name, rng.integers(0, 255, shape, dtype=np.uint8))
        (root / name).parents[1].joinpath("neg.lst").write_text(name + "\n")
    return root
