// Makes a table of parameters into the fields of a record.
// A ramp is its row in the frame's atlas; a map is its slot, or NONE.
#define NumberField float
#define IntegerField int
#define FlagField int
#define ChoiceField int
#define SetField int
#define ColorField vec3
#define BackdropField vec4
#define DirectionField vec3
#define PositionField vec3
#define TextField int
#define DiffuseRampField int
#define SpecularRampField int
#define TextureField int
#define MatcapField int
#define MaskField int
#define SharpMaskField int
#define OffsetMapField int
#define FaceMapField int
#define NormalMapField int
#define GROUP(title)
#define PARAMETER(kind, name, initial, least, greatest, detail, help) kind##Field name;
