#' Kernels of three image networks
#'
#' The linear kernels of 200 photographs as raw input and in 37 layers of ResNet-18, ResNet-50 and
#' ViT-B/16, all trained on ImageNet.
#'
#' @section Networks:
#' | Names | Weights on Hugging Face | Layers |
#' | --- | --- | --- |
#' | `pixels` | | The input of the ResNets |
#' | `resnet18/...` | `timm/resnet18.a1_in1k` | 14: stem, all blocks, head |
#' | `resnet50/...` | `timm/resnet50.a1_in1k` | 11: `maxpool`, 8 of the blocks, head |
#' | `vit_b_16/...` | `google/vit-base-patch16-224` | 12: `block1` to `block12` |
#'
#' The stem is `conv1`, `bn1`, `relu` and `maxpool`, and the head is `avgpool` and `fc`. These are
#' torchvision's names; timm calls `relu` "act1" and `avgpool` "global_pool". The blocks of
#' ResNet-18 are `layer1.0`, `layer1.1`, and so on to `layer4.1`. Those of ResNet-50 are the first
#' and last of each stage: `layer1.0`, `layer1.2`, `layer2.0`, `layer2.3`, `layer3.0`, `layer3.5`,
#' `layer4.0` and `layer4.2`. The ViT's kernels are of each encoder block's output for all 197
#' tokens.
#'
#' The ResNets' weights are by Wightman, Touvron and Jégou (2021). The ViT's are by Dosovitskiy
#' et al. (2021), who pretrained it on ImageNet-21k. Schütt (2024) used torchvision's weights, and
#' AlexNet in place of ResNet-50, so his distances differ from these.
#'
#' @section Photographs:
#' The photographs are a random 200 of 768 from MS COCO (Lin et al., 2014), by courtesy of the COCO
#' Consortium and the photographers on Flickr. The package contains none of them.
#'
#' Every network saw the same part of each photograph. RGB copies with a short side of 256 pixels
#' were resized to 235 (bicubic) and cropped to the central 224 x 224. Values from 0 to 1 were then
#' standardised as each network expects: for `pixels` and the ResNets with the channel means
#' (0.485, 0.456, 0.406) and standard deviations (0.229, 0.224, 0.225), and for the ViT with 0.5
#' for both.
#'
#' @section Precision:
#' The networks ran in single precision. Each layer's whole output, neither pooled nor centred, was
#' multiplied out in double precision. For storage, entries are rounded by at most 2.4e-10 of their
#' kernel's largest entry.
#'
#' @section Your own networks:
#' The PyTorch exporter that made these kernels is part of the Python package `repcompare`. Run
#' `repcompare-export --help` for instructions, and open its files with [read_kernels()].
#'
#' @return A named list of 38 symmetric 200 x 200 matrices, each network's layers in order. The row
#'   and column names are COCO image ids.
#' @references
#' Dosovitskiy, A. et al. (2021). An image is worth 16x16 words: transformers for image recognition
#' at scale. \doi{10.48550/arXiv.2010.11929}
#'
#' Lin, T.-Y. et al. (2014). Microsoft COCO: common objects in context.
#' \doi{10.48550/arXiv.1405.0312}
#'
#' Wightman, R., Touvron, H. and Jégou, H. (2021). ResNet strikes back: an improved training
#' procedure in timm. \doi{10.48550/arXiv.2110.00476}
#' @examples
#' kernels <- example_kernels()
#' names(kernels)
#' kernels[["resnet18/layer1.0"]][1:4, 1:4]
#'
#' resnet18 <- kernels[startsWith(names(kernels), "resnet18/")]
#' length(resnet18)
#' @export
example_kernels <- function() {
  path <- system.file("extdata", "example-kernels.rds", package = "repcompare", mustWork = TRUE)
  stored <- readRDS(path)
  cells <- triangle_cells(stored$stimuli)
  lapply(stored$kernels, function(kernel) {
    array(kernel$unit * kernel$triangle[cells], dim(cells), dimnames(cells))
  })
}

# For each cell of a symmetric matrix, its position in the upper triangle with the diagonal.
triangle_cells <- function(stimuli) {
  cells <- matrix(0L, length(stimuli), length(stimuli), dimnames = list(stimuli, stimuli))
  upper <- upper.tri(cells, diag = TRUE)
  cells[upper] <- seq_len(sum(upper))
  pmax(cells, t(cells))
}
