package hgcn

// The values of Options.Model.
const (
	hypGCN, gcn          = "hypgcn", "gcn"
	hGCN, flatHGCN       = "hgcn", "hgcn-flat"
	lorentz, flatLorentz = "lorentz", "lorentz-flat"
	hypMLP, mlp          = "hypmlp", "mlp"
)

var modelNames = []string{hypGCN, gcn, hGCN, flatHGCN, lorentz, flatLorentz, hypMLP, mlp}

// layerKind is what a hyperbolic model shares with its Euclidean twin.
type layerKind int

const (
	convolution layerKind = iota
	attention
	normed
	perceptron
)

// architectures describes each model.
var architectures = map[string]struct {
	layer        layerKind
	isHyperbolic bool
}{
	hypGCN:      {layer: convolution, isHyperbolic: true},
	gcn:         {layer: convolution},
	hGCN:        {layer: attention, isHyperbolic: true},
	flatHGCN:    {layer: attention},
	lorentz:     {layer: normed, isHyperbolic: true},
	flatLorentz: {layer: normed},
	hypMLP:      {layer: perceptron, isHyperbolic: true},
	mlp:         {layer: perceptron},
}

// NeedsEdges reports whether a model of this name needs a graph to classify. The two MLPs do not.
func NeedsEdges(model string) bool { return architectures[model].layer != perceptron }
