template:
  recipe: paper

biposelets:
  training:
    preset: paper
