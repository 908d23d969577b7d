test_that("sorted words that meet an unnamed kernel are pointed out", {
  fingers <- c("thumb", "index", "middle", "ring", "little")
  note <- function(labels, other = NULL) note_sorted_labels(list(model = other, brain = labels))
  expect_message(note(sort(fingers)), "index, little", class = "repcompare_message_position")
  expect_message(note(c("face2", "face10", "house1"), c("V1", "V2", "V3")), "model.*brain")
  expect_silent(note(sort(fingers), fingers))
  for (labels in list(fingers, letters, paste0("item", 1:12), c("9", "10", "11"), NULL)) {
    expect_silent(note(labels))
  }
})
