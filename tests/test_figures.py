"""The template file and the painter."""

import numpy as np
import pytest
import yaml
from support import filmed

from unposed.errors import UnposedError
from unposed.template.body import BODIES, Template, human
from unposed.template.figures.animation import Animation, Scene
from unposed.template.figures.painter import Painter
from unposed.template.figures.raycast import FAR, Lens, Light, render
from unposed.template.figures.rig import MIRROR, Rig
from unposed.template.figures.wardrobe import Individual

TEMPLATES = [Template.read(path) for path in sorted(BODIES.glob("*.yml"))]


@pytest.mark.parametrize("seed", range(6))
def test_the_ray_caster_agrees_with_a_dense_row_of_balls(seed):
    rng = np.random.default_rng(seed)
    ends, radii = rng.uniform(-0.3, 0.3, (2, 3)), rng.uniform(0.04, 0.2, 2)
    shape = Individual(np.ones(1), np.zeros(1, int), ends[None], radii[None], np.ones((1, 3)), np.full((1, 11), 0.5))
    lens = Lens((48, 48), 130.0, np.array([23.5, 23.5]))
    light = Light(np.array([0.0, 0, -1]), 1, 0, np.zeros((64, 64, 2), np.float32), np.ones(3))
    _, depth = render(shape, np.array([[0.0, 0, 3]]), np.eye(3)[None], lens, light)

    # The depth is that of each pixel's upper-left ray.
    pixels = np.stack(np.meshgrid(np.arange(48), np.arange(48)), axis=-1) - 0.25
    rays = np.dstack([(pixels - lens.principal) / lens.focal, np.ones((48, 48))])
    centres, sizes = np.linspace(*ends, 600) + np.array([0, 0, 3]), np.linspace(*radii, 600)
    along, square = rays @ centres.T, (rays**2).sum(axis=-1, keepdims=True)
    room = along**2 - square * ((centres**2).sum(axis=1) - sizes**2)
    expected = np.where(room > 0, (along - np.sqrt(np.abs(room))) / square, FAR).min(axis=-1)
    assert (expected < FAR).sum() > 50
    assert (np.abs(depth - expected) > 2e-3).sum() <= 2


@pytest.mark.parametrize("template", TEMPLATES)
def test_poses_keep_their_limits_and_bone_lengths(template):
    rig, rng = Rig(template), np.random.default_rng(0)
    for posture in list(template.postures) * 10:
        angles = rig.draw_angles(rng, posture)
        assert ((angles >= rig.limits[..., 0]) & (angles <= rig.limits[..., 1])).all()
        positions, _ = rig.pose(angles, np.ones(len(rig.names)))
        lengths = np.linalg.norm(positions - positions[rig.parents], axis=1)
        np.testing.assert_allclose(lengths[1:], np.linalg.norm(rig.offsets, axis=1)[1:], atol=1e-9)


def test_equal_angles_on_both_sides_give_a_mirror_pose():
    rig = Rig(human())
    angles = np.zeros((len(rig.names), 4))
    for part, values in (("shoulder", (70, 40, 10, 30)), ("elbow", (80, 0, 0, 20))):
        angles[[rig.names.index(f"{side}_{part}") for side in ("left", "right")]] = values
    positions, _ = rig.pose(angles, np.ones(len(rig.names)))
    left, right = (positions[rig.names.index(f"{side}_wrist")] for side in ("left", "right"))
    np.testing.assert_allclose(left, right * MIRROR, atol=1e-9)
    assert left[0] > 0.1
    assert left[2] > 0.1


@pytest.mark.parametrize("template", TEMPLATES)
def test_an_animations_joints_lie_on_its_figure_and_move_smoothly(template):
    animation = Animation(Scene(frames=30, yaw=(40, 80), size=(400, 300), height=0.6), template)
    black, white = (np.full((300, 400, 3), level, np.uint8) for level in (0, 255))
    for frame in (0, 15, 29):
        covered = np.abs(animation.paint(frame, white).astype(int) - animation.paint(frame, black))[..., 0] < 250
        x, y = animation.poses.xy[frame].round().astype(int).T
        assert covered[y, x].mean() > 0.9
        assert covered.mean() < 0.15
    assert np.abs(np.diff(animation.poses.xy, 2, axis=0)).max() < 4


def test_a_figure_facing_the_camera_has_its_left_on_the_pictures_right():
    _, facing = filmed()
    _, away = filmed(yaw=(180, 180))
    assert (facing.joint("left_hip")[:, 0] > facing.joint("right_hip")[:, 0]).all()
    assert (away.joint("left_hip")[:, 0] < away.joint("right_hip")[:, 0]).all()


def test_a_batch_is_repeatable_and_holds_whole_cut_off_and_absent_bodies():
    painter = Painter(human())
    (pictures, joints), (again, _) = (painter.paint(np.random.default_rng(3), 200, 64) for _ in range(2))
    np.testing.assert_array_equal(pictures, again)
    shown = np.isfinite(joints[..., 0]).mean(axis=1)
    assert min((shown == 0).sum(), (shown == 1).sum(), ((shown > 0) & (shown < 1)).sum()) >= 8
    assert -0.5 <= np.nanmin(joints) <= np.nanmax(joints) <= 63.5


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("girth:", "grith:", "grith: unknown key"),
        ("{parent: waist,", "{parent: wrist,", "parent of chest"),
        ("paint: lips", "paint: lipstick", "unknown paint: lipstick"),
        ("{walking: 1}", "{sprinting: 1}", "unknown move: sprinting"),
        ("  chest: {parent", "  waist: {parent", r"line \d+: waist is given twice"),
        ("skeleton:", "skeleton: [", "body.yml"),
    ],
)
def test_a_faulty_template_is_refused_by_name(tmp_path, old, new, cause):
    (tmp_path / "body.yml").write_text((BODIES / "human.yml").read_text().replace(old, new))
    with pytest.raises(UnposedError, match=cause):
        Template.read(tmp_path / "body.yml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_template_saved_by_a_windows_editor_is_the_same(tmp_path, encoding):
    text = yaml.safe_dump(yaml.safe_load((BODIES / "human.yml").read_text()), sort_keys=False)
    (tmp_path / "body.yml").write_text(text, encoding=encoding, newline="\r\n")
    assert Template.read(tmp_path / "body.yml") == human()
