package android.content;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/** Stands in for Android's class: the overloads of putExtra that a Python string could match. */
public class Intent {
  public static final String ACTION_CREATE_DOCUMENT = "create", CATEGORY_OPENABLE = "openable";
  public static final String ACTION_SEND = "send", EXTRA_SUBJECT = "subject", EXTRA_TEXT = "text";
  public static final String EXTRA_TITLE = "title";
  private final Map<String, CharSequence> extras = new HashMap<>();
  private final String action;

  public Intent(String action) {
    this.action = action;
  }

  public static Intent createChooser(Intent target, CharSequence title) {
    return target;
  }

  public String getAction() {
    return action;
  }

  public int getFlags() {
    return 0;
  }

  public void addCategory(String category) {}

  public void setType(String type) {}

  public void putExtra(String name, boolean value) {}

  public void putExtra(String name, char value) {}

  public void putExtra(String name, char[] value) {}

  public void putExtra(String name, Serializable value) {}

  public void putExtra(String name, CharSequence value) {
    extras.put(name, value);
  }

  public void putExtra(String name, String value) {
    extras.put(name, value);
  }

  /** As the document picker reads it: null, unless the extra is a string. */
  public String getStringExtra(String name) {
    return (String) extras.get(name);
  }

  public CharSequence getCharSequenceExtra(String name) {
    return extras.get(name);
  }
}
