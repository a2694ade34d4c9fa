package arrayfile

import "testing"

const described = `HDF5 "a.h5" {
GROUP "/" {
   DATATYPE "T" H5T_IEEE_F32LE;
   DATASET "a"b" {
      DATATYPE  H5T_COMPOUND {
         H5T_STD_U8LE "kind";
         H5T_ARRAY { [2][3] H5T_IEEE_F64BE } "p";
      }
      DATASPACE  SIMPLE { ( 5 ) / ( H5S_UNLIMITED ) }
      ATTRIBUTE "units" {
         DATATYPE  H5T_STRING {
            STRSIZE 3;
         }
         DATASPACE  SCALAR
         DATA {
            "\37777777702\37777777665m"
         }
      }
   }
   DATASET "named" {
      DATATYPE  "/T"
      DATASPACE  SCALAR
   }
}
}
`

func TestWhatH5dumpDescribes(t *testing.T) {
	parsed, err := parseDDL(described)
	if err != nil {
		t.Fatal(err)
	}
	h, err := describeHDF5(parsed, "")
	if err != nil || len(h.Variables) != 3 {
		t.Fatal(h, err)
	}
	p, named := h.Variables[1], h.Variables[2]
	if p.Name != `a"b.p` || Cells(p.Dims) != 5*2*3 || !p.Dims[0].Unlimited || p.Element != (Element{Float, 8, true}) || p.Attribute("units") != "µm" {
		t.Errorf("the member is %+v", p)
	}
	if p.offset != 1 || p.strides[0] != 1+6*8 || named.offset != 5*(1+6*8) || named.Element != (Element{Float, 4, false}) {
		t.Errorf("they lie at %+v and %+v", p, named)
	}
}

func FuzzDDL(f *testing.F) {
	f.Add(described)
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := parseDDL(text)
		if err != nil {
			return
		}
		h, err := describeHDF5(parsed, "")
		for i := 0; err == nil && i < len(h.Variables); i++ {
			if v := h.Variables[i]; v.offset < 0 || v.store != nil && len(v.strides) != len(v.Dims) {
				t.Fatalf("%+v", v)
			}
		}
	})
}
